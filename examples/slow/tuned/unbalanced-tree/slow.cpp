// The search tree is never balanced.
#include <bits/stdc++.h>
using namespace std;

struct Node {
    int key;
    Node *child[2];
};

int main() {
    int n, count = 0;
    scanf("%d", &n);
    vector<int> a(n);
    for (int &x : a) scanf("%d", &x);
    Node *root = nullptr;
    for (int x : a) {
        Node **at = &root;
        while (*at && (*at)->key != x) at = &(*at)->child[x > (*at)->key];
        if (!*at) *at = new Node{x, {}}, count++;
    }
    printf("%d\n", count);
}
