// Count the subarrays whose sum is k.
// Uses an ordered map, whose cost does not depend on the keys.
#include <cstdio>
#include <map>
using namespace std;

int main() {
    int n;
    long long k;
    scanf("%d %lld", &n, &k);
    map<long long, int> seen;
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
