import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;

/**
 * Runs javac for one request after another. src/exec/warm_compiler.rs describes the messages.
 *
 * <p>Java 11 and later start it from this source, which also warms up the compiler.
 */
public final class Compiler {
    /** A slower build ends this process, and is then run cold with the usual limits. */
    private static final int MAX_SECONDS = 20;
    /** A higher status of javac means that it crashed, or ran out of memory or stack. */
    private static final int BAD_ARGUMENTS = 2;

    public static void main(String[] unused) {
        try (OutputStream signal = new FileOutputStream(System.getenv("MARKWELL_REPLY"), true)) {
            DataInputStream requests = new DataInputStream(new BufferedInputStream(System.in));
            DataOutputStream results = new DataOutputStream(new BufferedOutputStream(System.out));
            while (true) {
                String[] arguments = new String[requests.readInt()];
                for (int at = 0; at < arguments.length; at++) {
                    byte[] bytes = requests.readNBytes(requests.readInt());
                    arguments[at] = new String(bytes, StandardCharsets.UTF_8);
                }
                StringWriter messages = new StringWriter();
                results.writeInt(compile(arguments, new PrintWriter(messages)));
                byte[] bytes = messages.toString().getBytes(StandardCharsets.UTF_8);
                results.writeInt(bytes.length);
                results.write(bytes);
                results.flush();
                signal.write(0);
            }
        } catch (Throwable error) {
            error.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
    }

    private static int compile(String[] arguments, PrintWriter messages) throws Exception {
        FutureTask<Integer> task = new FutureTask<>(new Callable<Integer>() {
            @Override
            public Integer call() {
                return com.sun.tools.javac.Main.compile(arguments, messages);
            }
        });
        new Thread(task).start();
        int status = task.get(MAX_SECONDS, TimeUnit.SECONDS);
        if (status > BAD_ARGUMENTS) {
            throw new IllegalStateException("javac failed, and may be damaged");
        }
        return status;
    }
}
