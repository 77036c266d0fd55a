package twincheck;

import java.io.*;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.*;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Runs a program once for each case in one JVM. A new class loader gives it fresh statics. The
 * arguments are the main class and that class's own. The protocol is described in warm.rs.
 */
public final class WarmRunner {
    private static final int RETIRING = 1 << 16;
    private static final Map<String, byte[]> CLASSES = new ConcurrentHashMap<>();
    private static final FileInputStream IN = new FileInputStream(FileDescriptor.in);
    private static final FileOutputStream OUT = new FileOutputStream(FileDescriptor.out);
    private static final FileOutputStream ERR = new FileOutputStream(FileDescriptor.err);
    private static final ThreadGroup THREADS = new ThreadGroup("main");
    private static OutputStream replies;
    private static volatile int status;
    /** A second handle on standard output, and its length when the program called System.exit. */
    private static RandomAccessFile printed;
    private static volatile long printedAtExit;

    public static void main(String[] arguments) throws Exception {
        String[] pipes = System.getenv("TWINCHECK_PIPES").split(" ");
        InputStream requests = new FileInputStream("/dev/fd/" + pipes[0]);
        replies = new FileOutputStream("/dev/fd/" + pipes[1]);
        printed = new RandomAccessFile("/dev/fd/1", "rw");
        mainMethod(new FreshLoader(), arguments[0]);
        Properties properties = (Properties) System.getProperties().clone();
        Locale locale = Locale.getDefault();

        send(0);
        while (requests.read() >= 0) {
            send(0);
            System.setProperties((Properties) properties.clone());
            Locale.setDefault(locale);
            Thread.setDefaultUncaughtExceptionHandler(null);
            boolean clean = runCase(arguments);
            send(status << 8 | (clean ? 0 : RETIRING));
        }
        Runtime.getRuntime().halt(0);
    }

    private static void send(int number) throws IOException {
        replies.write(ByteBuffer.allocate(4).order(ByteOrder.nativeOrder()).putInt(number).array());
    }

    private static Method mainMethod(ClassLoader loader, String name) throws ReflectiveOperationException {
        Method main = Class.forName(name, false, loader).getMethod("main", String[].class);
        main.setAccessible(true);
        return main;
    }

    /** Returns whether the JVM is as it was, and can serve another case. */
    private static boolean runCase(String[] arguments) throws Exception {
        status = 0;
        printedAtExit = -1;
        Gate.open = true;
        System.setIn(new BufferedInputStream(new FilterInputStream(IN) {
            @Override public void close() {}
        }));
        // Buffered as the JVM's own is, so that what a cold run would lose is lost here too.
        System.setOut(new PrintStream(new BufferedOutputStream(new Gate(OUT)), true));
        System.setErr(new PrintStream(new Gate(ERR)));
        ClassLoader loader = new FreshLoader();
        Method main = mainMethod(loader, arguments[0]);
        Thread first = new Thread(THREADS, () -> {
            try {
                main.invoke(null, (Object) Arrays.copyOfRange(arguments, 1, arguments.length));
            } catch (Throwable thrown) {
                if (Gate.open) status = 1;
                System.err.print("Exception in thread \"main\" ");
                (thrown instanceof InvocationTargetException ? thrown.getCause() : thrown).printStackTrace();
            }
        }, "main");
        first.setContextClassLoader(loader);
        first.start();

        // As the JVM does: wait for every thread that is not a daemon, or for System.exit.
        for (Thread running = first; running != null; running = running.isAlive() ? running : anyUserThread()) {
            boolean exited = !Gate.open;
            running.join(exited ? 50 : 5);
            if (exited && running.isAlive()) break;
        }
        Gate.open = false;
        if (printedAtExit >= 0) printed.setLength(printedAtExit);
        return THREADS.activeCount() == 0
                && FileDescriptor.in.valid() && FileDescriptor.out.valid() && FileDescriptor.err.valid();
    }

    private static Thread anyUserThread() {
        Thread[] threads = new Thread[THREADS.activeCount() + 8];
        for (int i = THREADS.enumerate(threads) - 1; i >= 0; i--) {
            if (!threads[i].isDaemon()) return threads[i];
        }
        return null;
    }

    /** Stands in for {@link System#exit}. Nothing that is printed while the stack unwinds gets out. */
    public static void exit(int code) throws IOException {
        if (Gate.open) {
            status = code & 0xff;
            printedAtExit = printed.length();
        }
        Gate.open = false;
        throw new Error("System.exit");
    }

    /** A standard stream that the program can close without closing its descriptor. */
    private static final class Gate extends OutputStream {
        static volatile boolean open;
        private final OutputStream stream;

        Gate(OutputStream stream) {
            this.stream = stream;
        }

        @Override public void write(int value) throws IOException {
            if (open) stream.write(value);
        }

        @Override public void write(byte[] bytes, int start, int length) throws IOException {
            if (open) stream.write(bytes, start, length);
        }
    }

    private static final class FreshLoader extends ClassLoader {
        FreshLoader() {
            super(getSystemClassLoader().getParent());
        }

        @Override protected Class<?> findClass(String name) throws ClassNotFoundException {
            if (name.equals(WarmRunner.class.getName())) return WarmRunner.class;
            byte[] bytes = CLASSES.get(name);
            if (bytes == null) {
                File file = new File(System.getProperty("java.class.path"), name.replace('.', '/') + ".class");
                try {
                    CLASSES.put(name, bytes = redirectExit(Files.readAllBytes(file.toPath())));
                } catch (IOException missing) {
                    throw new ClassNotFoundException(name);
                }
            }
            return defineClass(name, bytes, 0, bytes.length);
        }
    }

    /**
     * Points a class file's references to System.exit at {@link #exit}. Newer JVMs have no security
     * manager to intercept the call, but the constant pool is the same in all of them.
     */
    private static byte[] redirectExit(byte[] original) throws IOException {
        final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, METHOD = 10;
        final int[] sizeByTag = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
        ByteBuffer file = ByteBuffer.wrap(original.clone());
        int count = file.getChar(8), end = 10;
        int[] offsets = new int[count];
        String[] texts = new String[count];
        for (int entry = 1; entry < count; entry++) {
            int tag = file.get(offsets[entry] = end);
            if (tag == UTF8) texts[entry] = new String(original, end + 3, file.getChar(end + 1), "UTF-8");
            end += 1 + (tag == UTF8 ? 2 + file.getChar(end + 1) : sizeByTag[tag]);
            if (tag == LONG || tag == DOUBLE) entry++;
        }
        for (int offset : offsets) {
            if (offset > 0 && file.get(offset) == METHOD
                    && "java/lang/System".equals(texts[file.getChar(offsets[file.getChar(offset + 1)] + 1)])
                    && "exit".equals(texts[file.getChar(offsets[file.getChar(offset + 3)] + 1)])) {
                file.putChar(offset + 1, (char) (count + 1));
            }
        }
        file.putChar(8, (char) (count + 2));
        ByteArrayOutputStream patched = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(patched);
        out.write(file.array(), 0, end);
        out.writeByte(UTF8);
        out.writeUTF("twincheck/WarmRunner");
        out.writeByte(CLASS);
        out.writeShort(count);
        out.write(original, end, original.length - end);
        return patched.toByteArray();
    }
}
