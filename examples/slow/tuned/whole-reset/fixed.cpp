#include <bits/stdc++.h>
using namespace std;

int times[1000001];

int main() {
    int t, n;
    scanf("%d", &t);
    while (t--) {
        scanf("%d", &n);
        vector<int> a(n);
        int most = 0;
        for (int &x : a) scanf("%d", &x), most = max(most, ++times[x]);
        printf("%d\n", most);
        for (int x : a) times[x] = 0;
    }
}
