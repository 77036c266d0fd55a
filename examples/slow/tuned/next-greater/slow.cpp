// The scan goes one place at a time.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<int> a(n), next(n);
    for (int &x : a) scanf("%d", &x);
    for (int i = n - 1; i >= 0; i--) {
        int j = i + 1;
        while (j < n && a[j] <= a[i]) j++;
        next[i] = j;
    }
    for (int j : next) printf("%d ", j);
}
