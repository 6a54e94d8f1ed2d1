package markwell;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;

/** One run of the program, with its own classes, thread and standard streams. */
final class Job implements Runnable {
    /** A quarter of the smallest stack of a cold run, whose frames may be larger. */
    private static final long STACK_BYTES = 2 << 20;
    /** The JVM cuts a trace at 1,024 frames, so our own would change where a longer one ends. */
    private static final int MAX_FRAMES = 1000;
    private static final int RESULT_MARKER = 0x4d574c31;

    static final File REPLY = new File(System.getProperty("java.io.tmpdir"), "reply");
    static volatile Job current;

    private final String mainClass;
    private final int millis;
    private final int maxOutput;
    private final String[] arguments;
    private final byte[] input;
    private final Output stdout;
    private final Output stderr;

    private long started;
    private volatile Result result;

    Job(DataInputStream request, String mainClass) throws IOException {
        this.mainClass = mainClass;
        millis = request.readInt();
        maxOutput = request.readInt();
        stdout = new Output(maxOutput, null);
        stderr = new Output(maxOutput, request.readInt() == 1 ? stdout : null);
        arguments = new String[request.readInt()];
        for (int at = 0; at < arguments.length; at++) {
            arguments[at] = new String(readBytes(request), StandardCharsets.UTF_8);
        }
        input = readBytes(request);
    }

    private static byte[] readBytes(DataInputStream request) throws IOException {
        return request.readNBytes(request.readInt());
    }

    void runAndReport(DataOutputStream results) throws IOException, InterruptedException {
        current = this;
        REPLY.delete();
        System_.in = new BufferedInputStream(new ByteArrayInputStream(input));
        System_.out = new PrintStream(stdout, true, StandardCharsets.UTF_8);
        System_.err = new PrintStream(stderr, true, StandardCharsets.UTF_8);
        // `printStackTrace` writes there.
        System.setErr(System_.err);
        Thread thread = new Thread(null, this, "main", STACK_BYTES);
        started = System.nanoTime();
        thread.start();
        thread.join(millis);
        if (result == null) {
            Batch.giveUp();
        }
        result.write(results);
        if (thread.isAlive()) {
            Batch.giveUp();
        }
    }

    @Override
    public void run() {
        try {
            Class<?> type = Class.forName(mainClass, false, new ProgramLoader());
            Method main = type.getDeclaredMethod("main", String[].class);
            main.setAccessible(true);
            try {
                main.invoke(null, (Object) arguments);
                end(0);
            } catch (InvocationTargetException wrapper) {
                endWith(wrapper.getCause());
            }
        } catch (Throwable error) {
            // Unless the program has called `exit`, there is no result.
            return;
        }
    }

    /** Does what the launcher does with an exception that nothing caught. */
    private void endWith(Throwable thrown) throws IOException {
        if (result == null && thrown instanceof Exception) {
            removeOwnFrames(thrown, Collections.newSetFromMap(new IdentityHashMap<>()));
            System.err.print("Exception in thread \"main\" ");
            thrown.printStackTrace(System.err);
            end(1);
        }
    }

    private void removeOwnFrames(Throwable thrown, Set<Throwable> seen) {
        if (thrown == null || !seen.add(thrown)) {
            return;
        }
        StackTraceElement[] frames = thrown.getStackTrace();
        int length = frames.length;
        if (length > MAX_FRAMES) {
            Batch.giveUp();
        }
        while (length > 0 && !frames[length - 1].getClassName().equals(mainClass)) {
            length--;
        }
        thrown.setStackTrace(Arrays.copyOf(frames, length));
        removeOwnFrames(thrown.getCause(), seen);
        for (Throwable suppressed : thrown.getSuppressed()) {
            removeOwnFrames(suppressed, seen);
        }
    }

    /**
     * Records the result, and returns an error that ends the job's thread. What a `finally` or a
     * `catch` does on its way is not part of the result.
     */
    Error exit(int status) {
        try {
            end(status);
        } catch (IOException error) {
            Batch.giveUp();
        }
        return new Error();
    }

    private void end(int status) throws IOException {
        if (result == null) {
            result = new Result(status);
        }
    }

    /** What the job has done so far. */
    private final class Result {
        private final int status;
        private final int micros = (int) ((System.nanoTime() - started) / 1000);
        private final byte[][] streams = {stdout.written(), stderr.written(), new byte[0]};

        Result(int status) throws IOException {
            this.status = status;
            if (REPLY.length() > maxOutput) {
                Batch.giveUp();
            } else if (REPLY.exists()) {
                streams[2] = ProgramLoader.read(REPLY);
            }
        }

        void write(DataOutputStream results) throws IOException {
            results.writeInt(RESULT_MARKER);
            results.writeInt(status & 0xff);
            results.writeInt(micros);
            for (byte[] bytes : streams) {
                results.writeInt(bytes.length);
                results.write(bytes);
            }
            results.flush();
        }
    }
}
