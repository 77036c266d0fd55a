// Print the distance from city 1 to every city, given two-way roads with lengths.
// Mistake: SPFA; slow on a light chain whose cities also have heavy shortcuts, far ones first.
#include <cstdio>
#include <queue>
#include <vector>
using namespace std;

int main() {
    int n, m;
    scanf("%d %d", &n, &m);
    vector<vector<pair<int, int>>> roads(n + 1);
    while (m--) {
        int u, v, w;
        scanf("%d %d %d", &u, &v, &w);
        roads[u].push_back({v, w});
        roads[v].push_back({u, w});
    }
    vector<long long> dist(n + 1, 1LL << 60);
    dist[1] = 0;
    vector<char> queued(n + 1);
    queue<int> waiting;
    waiting.push(1);
    while (!waiting.empty()) {
        int u = waiting.front();
        waiting.pop();
        queued[u] = false;
        for (auto [v, w] : roads[u]) {
            if (dist[u] + w >= dist[v]) continue;
            dist[v] = dist[u] + w;
            if (!queued[v]) waiting.push(v);
            queued[v] = true;
        }
    }
    for (int v = 1; v <= n; v++) printf("%lld\n", dist[v]);
}
