package markwell;

import java.io.InputStream;
import java.io.PrintStream;

/**
 * Takes the place of java.lang.System in the program's classes. Its full name is equally long, so
 * that a class file can be changed in place.
 */
public final class System_ {
    public static InputStream in;
    public static PrintStream out;
    public static PrintStream err;

    private System_() {}

    public static void exit(int status) {
        throw Job.current.exit(status);
    }

    public static long currentTimeMillis() {
        return System.currentTimeMillis();
    }

    public static long nanoTime() {
        return System.nanoTime();
    }

    public static String lineSeparator() {
        return System.lineSeparator();
    }

    public static void arraycopy(Object from, int start, Object to, int place, int length) {
        System.arraycopy(from, start, to, place, length);
    }

    public static String getProperty(String key) {
        if (!"line.separator".equals(key)) {
            Batch.giveUp();
        }
        return System.getProperty(key);
    }

    /** Only the harness of function cases calls this, to find its reply channel. */
    public static String getenv(String name) {
        return Job.REPLY.getPath();
    }

    /** Called instead of Object.hashCode, whose result would differ from that of a cold run. */
    public static int identityHash() {
        Batch.giveUp();
        return 0;
    }
}
