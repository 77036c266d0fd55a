#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<int> parent(n + 1), depth(n + 1);
    for (int v = 2; v <= n; v++) {
        scanf("%d", &parent[v]);
        depth[v] = depth[parent[v]] + 1;
    }
    printf("%lld\n", accumulate(depth.begin(), depth.end(), 0LL));
}
