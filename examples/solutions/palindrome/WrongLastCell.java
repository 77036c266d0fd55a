// Bug: no window reaches a line's last cell.
import java.util.Scanner;

public class WrongLastCell {
    static final int N = 100;

    static boolean isPalindrome(char[] line, int start, int length) {
        for (int k = 0; k < length / 2; k++) {
            if (line[start + k] != line[start + length - 1 - k]) return false;
        }
        return true;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        for (int t = 0; t < 10; t++) {
            int number = in.nextInt();
            char[][] lines = new char[2 * N][N];
            for (int i = 0; i < N; i++) {
                lines[i] = in.next().toCharArray();
                for (int j = 0; j < N; j++) lines[N + j][i] = lines[i][j];
            }
            int best = 1;
            for (char[] line : lines) {
                for (int length = best + 1; length <= N; length++) {
                    for (int start = 0; start < N - length; start++) {
                        if (isPalindrome(line, start, length)) best = length;
                    }
                }
            }
            System.out.println("#" + number + " " + best);
        }
    }
}
