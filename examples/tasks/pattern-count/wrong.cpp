// Bug: a mismatch restarts the pattern instead of falling back to its border.
#include <iostream>
#include <string>
#include <vector>
using namespace std;

int main() {
    string s, p;
    cin >> s >> p;
    string text = p + '$' + s;
    vector<size_t> border(text.size());
    int count = 0;
    for (size_t i = 1; i < text.size(); i++) {
        size_t k = border[i - 1];
        if (text[i] != text[k]) k = 0;
        if (text[i] == text[k]) k++;
        border[i] = k;
        if (k == p.size()) count++;
    }
    cout << count << '\n';
}
