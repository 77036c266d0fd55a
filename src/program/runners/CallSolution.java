package twincheck;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;

/** Calls the judge's {@code solution(m, n, board)} of the class that its argument names. */
public final class CallSolution {
    public static void main(String[] arguments) throws Throwable {
        String[] words = new String(Files.readAllBytes(Paths.get("twincheck.case"))).split("\\s+");
        Class<?> type = Class.forName(arguments[0]);
        Method solution = type.getDeclaredMethod("solution", int.class, int.class, String[].class);
        solution.setAccessible(true);
        try {
            Object receiver = null;
            if (!Modifier.isStatic(solution.getModifiers())) {
                Constructor<?> constructor = type.getDeclaredConstructor();
                constructor.setAccessible(true);
                receiver = constructor.newInstance();
            }
            Object answer = solution.invoke(receiver, Integer.parseInt(words[0]), Integer.parseInt(words[1]),
                    Arrays.copyOfRange(words, 2, words.length));
            Files.write(Paths.get("twincheck.answer"), (answer + "\n").getBytes());
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }
}
