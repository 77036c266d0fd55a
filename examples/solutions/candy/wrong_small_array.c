// Bug: a row holds only 49 letters and the terminator, so rows are cut in two at N = 50.
#include <stdio.h>

static char board[50][50];
static int n, best = 1;

static void scan(int i, int j) {
    int across = 1, down = 1;
    for (int k = 1; k < n; k++) {
        across = board[i][k] == board[i][k - 1] ? across + 1 : 1;
        down = board[k][j] == board[k - 1][j] ? down + 1 : 1;
        if (across > best) best = across;
        if (down > best) best = down;
    }
}

static void swap(char *a, char *b) {
    char t = *a;
    *a = *b;
    *b = t;
}

static void try_swap(int i, int j, int y, int x) {
    swap(&board[i][j], &board[y][x]);
    scan(i, j);
    scan(y, x);
    swap(&board[i][j], &board[y][x]);
}

int main(void) {
    if (scanf("%d", &n) != 1) return 1;
    for (int i = 0; i < n; i++)
        if (scanf("%49s", board[i]) != 1) return 1;
    for (int i = 0; i < n; i++) scan(i, i);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++) {
            if (j + 1 < n) try_swap(i, j, i, j + 1);
            if (i + 1 < n) try_swap(i, j, i + 1, j);
        }
    }
    printf("%d\n", best);
    return 0;
}
