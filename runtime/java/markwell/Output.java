package markwell;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;

/** Collects what a job writes to standard output or standard error. */
final class Output extends OutputStream {
    /** The smallest buffer that any version of Java gives a standard stream. */
    private static final int BUFFER_BYTES = 128;

    private final int limit;
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private final ByteArrayOutputStream own = new ByteArrayOutputStream();
    private final ByteArrayOutputStream target;

    /** Unless `merged` is null, the bytes go where its bytes go. */
    Output(int limit, Output merged) {
        this.limit = limit;
        target = merged == null ? own : merged.own;
    }

    /** A PrintStream flushes after every other kind of write. */
    @Override
    public void write(int value) {
        buffer.write(value);
        if (buffer.size() >= BUFFER_BYTES) {
            Batch.giveUp();
        }
    }

    @Override
    public void write(byte[] bytes, int start, int length) {
        buffer.write(bytes, start, length);
    }

    @Override
    public void flush() {
        if (target.size() + buffer.size() > limit) {
            Batch.giveUp();
        }
        target.write(buffer.toByteArray(), 0, buffer.size());
        buffer.reset();
    }

    @Override
    public void close() {
        flush();
    }

    /** What becomes of bytes that were never flushed depends on the version of Java. */
    byte[] written() {
        if (buffer.size() > 0) {
            Batch.giveUp();
        }
        return own.toByteArray();
    }
}
