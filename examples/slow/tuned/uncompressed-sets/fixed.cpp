#include <bits/stdc++.h>
using namespace std;

int parent[200001];

int root(int v) {
    while (parent[v] != v) v = parent[v] = parent[parent[v]];
    return v;
}

int main() {
    int n, m, u, v;
    scanf("%d %d", &n, &m);
    iota(parent, parent + n + 1, 0);
    while (m--) {
        scanf("%d %d", &u, &v);
        u = root(u), v = root(v);
        if (u != v) parent[u] = v, n--;
    }
    printf("%d\n", n);
}
