package MarkwellCallsRuntime;

import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.BaseStream;

/**
 * Sends the result of one call, in the format of src/kinds/call/compiled/reply.rs.
 *
 * <p>It has a package of its own, since a student's class may be named List or String. It must
 * compile as Java 8.
 */
public abstract class Harness {
    private static final int MAX_DEPTH = 90;
    private static final int MAX_FRAMES = 8;
    private static final int MAX_CAUSES = 3;
    private static final int MAX_MESSAGE = 500;

    private static final ByteArrayOutputStream MESSAGE = new ByteArrayOutputStream();
    private static final PrintStream OUTPUT = System.out;
    private static OutputStream reply;
    private static long limit;
    /** Released after an exception, so that one that says that memory ran out can be sent. */
    private static byte[] reserve = new byte[1 << 20];

    protected Harness() {}

    /** The arguments are the number of the call, and the size that a reply may have. */
    protected static void markwellStart(String[] arguments) throws IOException {
        limit = Long.parseLong(arguments[1]);
        reply = new FileOutputStream(System.getenv("MARKWELL_REPLY"), true);
        reply.write('S');
    }

    public interface MarkwellValue {
        Object get() throws Throwable;
    }

    public interface MarkwellAction {
        void run() throws Throwable;
    }

    /** The compiler chooses this overload unless the call is void. */
    protected static void markwellCall(MarkwellValue call) throws Throwable {
        markwellReturn(call.get());
    }

    protected static void markwellCall(MarkwellAction call) throws Throwable {
        call.run();
        markwellVoid();
    }

    protected static void markwellReturn(Object value) throws Exception {
        MESSAGE.write('R');
        put(value, 0);
        finish();
    }

    protected static void markwellVoid() throws IOException {
        MESSAGE.write('R');
        MESSAGE.write('V');
        finish();
    }

    protected static void markwellThrown(Throwable thrown) throws IOException {
        reserve = null;
        MESSAGE.reset();
        MESSAGE.write('X');
        MESSAGE.write('[');
        for (Class<?> type = thrown.getClass(); type != Object.class; type = type.getSuperclass()) {
            text('s', type.getName().replace('$', '.'));
        }
        MESSAGE.write(']');
        text('s', trace(thrown));
        finish();
    }

    /** Halts, so that a thread or a timer that the call left running does not delay the end. */
    private static void finish() throws IOException {
        MESSAGE.write('.');
        MESSAGE.writeTo(reply);
        OUTPUT.flush();
        if (System.out != null) {
            System.out.flush();
        }
        Runtime.getRuntime().halt(0);
    }

    /** The stack trace, with only the frames of the student's code and the one that threw. */
    private static String trace(Throwable thrown) {
        StringBuilder trace = new StringBuilder();
        for (int cause = 0; thrown != null && cause < MAX_CAUSES; cause++) {
            String head = String.valueOf(thrown);
            trace.append(cause == 0 ? "" : "Caused by: ");
            trace.append(head, 0, Math.min(head.length(), MAX_MESSAGE)).append('\n');
            int shown = 0;
            for (StackTraceElement frame : thrown.getStackTrace()) {
                String owner = frame.getClassName();
                if (owner.contains("MarkwellCalls") && frame.getMethodName().equals("main")) {
                    break;
                }
                boolean isLibrary = owner.matches("(java|javax|jdk|sun)\\..*");
                if (!owner.contains("MarkwellCalls") && !(isLibrary && shown > 0)) {
                    trace.append("    at ").append(frame).append('\n');
                    if (++shown == MAX_FRAMES) {
                        break;
                    }
                }
            }
            thrown = thrown.getCause();
        }
        return trace.toString();
    }

    private static void put(Object value, int depth) throws Exception {
        if (MESSAGE.size() > limit) {
            MESSAGE.reset();
            MESSAGE.write('L');
            finish();
        } else if (value == null) {
            MESSAGE.write('N');
        } else if (depth > MAX_DEPTH) {
            text('o', "a value that nests too deeply");
        } else if (!putScalar(value) && !putOptional(value, depth) && !putItems(value, depth)) {
            text('o', "an object of class ".concat(value.getClass().getName()));
        }
    }

    private static boolean putScalar(Object value) {
        if (value instanceof Boolean) {
            MESSAGE.write((Boolean) value ? 'T' : 'F');
        } else if (value instanceof Character) {
            number('c', Integer.toString((Character) value));
        } else if (value instanceof Float) {
            number('f', Integer.toUnsignedString(Float.floatToIntBits((Float) value)));
        } else if (value instanceof BigDecimal && ((BigDecimal) value).stripTrailingZeros().scale() <= 0) {
            number('i', ((BigDecimal) value).toBigInteger().toString());
        } else if (value instanceof Double || value instanceof BigDecimal) {
            double real = ((Number) value).doubleValue();
            number('d', Long.toUnsignedString(Double.doubleToLongBits(real)));
        } else if (value instanceof Integer || value instanceof Long || value instanceof Short
                || value instanceof Byte || value instanceof BigInteger) {
            number('i', value.toString());
        } else if (value instanceof CharSequence) {
            text('s', value.toString());
        } else if (value instanceof Enum) {
            text('s', ((Enum<?>) value).name());
        } else {
            return false;
        }
        return true;
    }

    private static boolean putOptional(Object value, int depth) throws Exception {
        Object content = null;
        if (value instanceof Optional) {
            content = ((Optional<?>) value).orElse(null);
        } else if (value instanceof OptionalInt) {
            content = ((OptionalInt) value).isPresent() ? ((OptionalInt) value).getAsInt() : null;
        } else if (value instanceof OptionalLong) {
            content = ((OptionalLong) value).isPresent() ? ((OptionalLong) value).getAsLong() : null;
        } else if (value instanceof OptionalDouble) {
            OptionalDouble real = (OptionalDouble) value;
            content = real.isPresent() ? real.getAsDouble() : null;
        } else {
            return false;
        }
        put(content, depth + 1);
        return true;
    }

    private static boolean putItems(Object value, int depth) throws Exception {
        List<Object> parts = new ArrayList<>();
        Iterator<?> items;
        char tag = '[';
        if (value.getClass().isArray()) {
            MESSAGE.write(tag);
            for (int index = 0; index < Array.getLength(value); index++) {
                put(Array.get(value, index), depth + 1);
            }
            MESSAGE.write(']');
            return true;
        } else if (value instanceof Collection) {
            tag = value instanceof Set ? '<' : '[';
            items = ((Collection<?>) value).iterator();
        } else if (value instanceof BaseStream) {
            items = ((BaseStream<?, ?>) value).iterator();
        } else {
            tag = value instanceof Map ? '{' : '(';
            if (!addParts(value, parts)) {
                return false;
            }
            items = parts.iterator();
        }
        MESSAGE.write(tag);
        while (items.hasNext()) {
            put(items.next(), depth + 1);
        }
        MESSAGE.write(']');
        return true;
    }

    /** Adds the keys and values of a map or an entry, or the components of a record. */
    private static boolean addParts(Object value, List<Object> parts) throws Exception {
        Class<?> parent = value.getClass().getSuperclass();
        if (value instanceof Map) {
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                addParts(entry, parts);
            }
        } else if (value instanceof Map.Entry) {
            parts.add(((Map.Entry<?, ?>) value).getKey());
            parts.add(((Map.Entry<?, ?>) value).getValue());
        } else if (parent != null && parent.getName().equals("java.lang.Record")) {
            for (Field field : value.getClass().getDeclaredFields()) {
                if (!Modifier.isStatic(field.getModifiers())) {
                    field.setAccessible(true);
                    parts.add(field.get(value));
                }
            }
        } else {
            return false;
        }
        return true;
    }

    private static void number(char tag, String digits) {
        MESSAGE.write(tag);
        for (int index = 0; index < digits.length(); index++) {
            MESSAGE.write(digits.charAt(index));
        }
        MESSAGE.write(';');
    }

    private static void text(char tag, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        number(tag, Integer.toString(bytes.length));
        MESSAGE.write(bytes, 0, bytes.length);
    }
}
