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
        while (k > 0 && text[i] != text[k]) k = border[k - 1];
        if (text[i] == text[k]) k++;
        border[i] = k;
        if (k == p.size()) count++;
    }
    cout << count << '\n';
}
