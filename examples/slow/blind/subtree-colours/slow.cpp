// Print the number of distinct colours in each subtree of a rooted tree.
// Mistake: merges sets without small-to-large; slow on a deep tree with many distinct colours.
#include <cstdio>
#include <set>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<set<int>> colours(n + 1);
    vector<int> parent(n + 1), answer(n + 1);
    for (int v = 1; v <= n; v++) {
        int colour;
        scanf("%d", &colour);
        colours[v].insert(colour);
    }
    for (int v = 2; v <= n; v++) scanf("%d", &parent[v]);
    for (int v = n; v >= 1; v--) {
        answer[v] = colours[v].size();
        set<int> &from = colours[v], &into = colours[parent[v]];
        into.insert(from.begin(), from.end());
        from.clear();
    }
    for (int v = 1; v <= n; v++) printf("%d\n", answer[v]);
}
