// Every test clears the whole table.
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
        memset(times, 0, sizeof times);
    }
}
