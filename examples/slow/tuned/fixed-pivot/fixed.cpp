#include <bits/stdc++.h>
using namespace std;

vector<int> a;

void quicksort(int low, int high) {
    if (low >= high) return;
    swap(a[low], a[low + rand() % (high - low + 1)]);
    int pivot = a[low], i = low - 1, j = high + 1;
    while (true) {
        do i++; while (a[i] < pivot);
        do j--; while (a[j] > pivot);
        if (i >= j) break;
        swap(a[i], a[j]);
    }
    quicksort(low, j);
    quicksort(j + 1, high);
}

int main() {
    int n;
    scanf("%d", &n);
    a.resize(n);
    for (int &x : a) scanf("%d", &x);
    quicksort(0, n - 1);
    for (int x : a) printf("%d ", x);
}
