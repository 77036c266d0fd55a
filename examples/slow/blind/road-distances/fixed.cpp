// Print the distance from city 1 to every city, given two-way roads with lengths.
// Takes the nearest waiting city first, so each city is expanded once.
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
    priority_queue<pair<long long, int>> waiting;
    waiting.push({0, 1});
    while (!waiting.empty()) {
        auto [negated, u] = waiting.top();
        waiting.pop();
        if (-negated != dist[u]) continue;
        for (auto [v, w] : roads[u]) {
            if (dist[u] + w >= dist[v]) continue;
            dist[v] = dist[u] + w;
            waiting.push({-dist[v], v});
        }
    }
    for (int v = 1; v <= n; v++) printf("%lld\n", dist[v]);
}
