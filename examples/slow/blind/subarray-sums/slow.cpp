// Count the subarrays whose sum is k.
// Mistake: unordered_map with the default hash; slow when all values are one of its bucket counts.
#include <cstdio>
#include <unordered_map>
using namespace std;

int main() {
    int n;
    long long k;
    scanf("%d %lld", &n, &k);
    unordered_map<long long, int> seen;
    long long prefix = 0, total = 0;
    while (n--) {
        seen[prefix]++;
        long long value;
        scanf("%lld", &value);
        prefix += value;
        auto match = seen.find(prefix - k);
        if (match != seen.end()) total += match->second;
    }
    printf("%lld\n", total);
}
