// Process two kinds of query: 1 sets a range of the array to x, and 2 prints the sum of a range.
// Mirrors the runs in a Fenwick tree, which answers the sums.
#include <cstdio>
#include <iterator>
#include <map>
using namespace std;

int n, q;
map<int, long long> runs;  // The first index of each run, and its value.
long long slope[100002], offset[100002];

void add_from(int start, long long x) {
    for (int i = start; i <= n; i += i & -i) {
        slope[i] += x;
        offset[i] += x * (start - 1);
    }
}

void add(int begin, int end, long long x) {
    add_from(begin, x);
    add_from(end, -x);
}

long long prefix(int last) {
    long long sum = 0;
    for (int i = last; i > 0; i -= i & -i) sum += slope[i] * last - offset[i];
    return sum;
}

auto split(int at) {
    return runs.emplace(at, prev(runs.upper_bound(at))->second).first;
}

int main() {
    scanf("%d %d", &n, &q);
    for (int i = 1; i <= n; i++) scanf("%lld", &runs[i]);
    for (auto [i, x] : runs) add(i, i + 1, x);
    while (q--) {
        int type, l, r;
        scanf("%d %d %d", &type, &l, &r);
        auto first = split(l), last = split(r + 1);
        if (type == 1) {
            long long x;
            scanf("%lld", &x);
            for (auto run = first; run != last; ++run) {
                add(run->first, next(run)->first, x - run->second);
            }
            runs.erase(first, last);
            runs[l] = x;
        } else {
            printf("%lld\n", prefix(r) - prefix(l - 1));
        }
    }
}
