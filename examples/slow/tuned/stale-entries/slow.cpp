// Dijkstra's algorithm scans a vertex again for each stale entry.
#include <bits/stdc++.h>
using namespace std;

int main() {
    int n, m, u, v, w;
    scanf("%d %d", &n, &m);
    vector<vector<pair<int, int>>> edges(n + 1);
    while (m--) {
        scanf("%d %d %d", &u, &v, &w);
        edges[u].push_back({v, w});
        edges[v].push_back({u, w});
    }
    vector<long long> distance(n + 1, LLONG_MAX);
    priority_queue<pair<long long, int>> queue;
    queue.push({distance[1] = 0, 1});
    while (!queue.empty()) {
        auto [negated, at] = queue.top();
        queue.pop();
        for (auto [next, weight] : edges[at]) {
            if (distance[at] + weight >= distance[next]) continue;
            distance[next] = distance[at] + weight;
            queue.push({-distance[next], next});
        }
    }
    printf("%llu\n", accumulate(distance.begin() + 1, distance.end(), 0ULL));
}
