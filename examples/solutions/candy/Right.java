import java.util.Scanner;

public class Right {
    static int n, best = 1;
    static char[][] board;

    static void scan(int i, int j) {
        int across = 1, down = 1;
        for (int k = 1; k < n; k++) {
            across = board[i][k] == board[i][k - 1] ? across + 1 : 1;
            down = board[k][j] == board[k - 1][j] ? down + 1 : 1;
            best = Math.max(best, Math.max(across, down));
        }
    }

    static void swap(int i, int j, int y, int x) {
        char t = board[i][j];
        board[i][j] = board[y][x];
        board[y][x] = t;
    }

    static void trySwap(int i, int j, int y, int x) {
        swap(i, j, y, x);
        scan(i, j);
        scan(y, x);
        swap(i, j, y, x);
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        n = in.nextInt();
        board = new char[n][];
        for (int i = 0; i < n; i++) board[i] = in.next().toCharArray();
        for (int i = 0; i < n; i++) scan(i, i);
        for (int i = 0; i < n; i++) {
            for (int j = 0; j < n; j++) {
                if (j + 1 < n) trySwap(i, j, i, j + 1);
                if (i + 1 < n) trySwap(i, j, i + 1, j);
            }
        }
        System.out.println(best);
    }
}
