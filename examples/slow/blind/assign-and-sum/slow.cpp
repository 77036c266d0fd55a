// Process two kinds of query: 1 sets a range of the array to x, and 2 prints the sum of a range.
// Mistake: sums by walking a map of runs; slow on many wide sums with no wide assignment.
#include <cstdio>
#include <iterator>
#include <map>
using namespace std;

int n, q;
map<int, long long> runs;  // The first index of each run, and its value.

auto split(int at) {
    return runs.emplace(at, prev(runs.upper_bound(at))->second).first;
}

int main() {
    scanf("%d %d", &n, &q);
    for (int i = 1; i <= n; i++) scanf("%lld", &runs[i]);
    while (q--) {
        int type, l, r;
        scanf("%d %d %d", &type, &l, &r);
        auto first = split(l), last = split(r + 1);
        if (type == 1) {
            long long x;
            scanf("%lld", &x);
            runs.erase(first, last);
            runs[l] = x;
        } else {
            long long sum = 0;
            for (auto run = first; run != last; ++run) {
                sum += run->second * (next(run)->first - run->first);
            }
            printf("%lld\n", sum);
        }
    }
}
