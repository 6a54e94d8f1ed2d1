package markwell;

import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Writes the events of a test run to the reply channel. src/frameworks/log.rs describes them. */
final class Reporter {
    private static final int MAX_CHARACTERS = 4000;
    private static final String[] LIBRARIES = {
        "java.", "javax.", "jdk.", "sun.", "com.sun.", "junit.", "org.junit.", "org.hamcrest.",
        "org.assertj.", "org.opentest4j.", "org.mockito.", "markwell.",
    };

    private final OutputStream reply;
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    /** The test file whose classes are being run. */
    String file = "";

    Reporter() throws IOException {
        reply = new FileOutputStream(System.getenv("MARKWELL_REPLY"), true);
        PrintStream real = System.out;
        OutputStream tee = new OutputStream() {
            @Override
            public void write(int value) {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int start, int length) {
                int room = Math.max(MAX_CHARACTERS - printed.size(), 0);
                printed.write(bytes, start, Math.min(length, room));
                real.write(bytes, start, length);
            }
        };
        System.setOut(new PrintStream(tee, true, "UTF-8") {
            @Override
            public void close() {}
        });
    }

    void load(String scope) {
        send("load", quote(scope));
    }

    void broken(String scope, Throwable error) {
        send("broken", "{\"scope\":" + quote(scope) + ",\"problem\":" + problem(error) + "}");
    }

    /** `suffix` distinguishes the runs of one method. */
    void start(String id, String owner, String method, String suffix, String description,
            Collection<Annotation> annotations) {
        String simple = owner.substring(owner.lastIndexOf('.') + 1).replace('$', '.');
        StringBuilder grading = new StringBuilder();
        for (Annotation annotation : annotations) {
            if (annotation.annotationType().getSimpleName().equals("GradedTest")) {
                Object points = value(annotation, "max_score", value(annotation, "points", 1));
                grading.append(",\"weight\":").append(quote(String.format(Locale.ROOT, "%f",
                        ((Number) points).doubleValue())));
                String visibility = value(annotation, "visibility", "visible").toString();
                grading.append(",\"hidden\":").append(!visibility.equalsIgnoreCase("visible"));
                String name = value(annotation, "name", "").toString();
                description = name.equals("Unnamed test") ? description : name;
            }
        }
        printed.reset();
        send("start", "{\"id\":" + quote(id) + ",\"file\":" + quote(file)
                + ",\"name\":" + quote(simple + "." + method + suffix)
                + ",\"class\":" + quote(simple.substring(simple.lastIndexOf('.') + 1))
                + ",\"function\":" + quote(method) + ",\"description\":" + quote(description)
                + grading + "}");
    }

    void end(String status) {
        send("end", "{\"status\":\"" + status + "\"}");
    }

    void fail(Throwable error) {
        String output = new String(printed.toByteArray(), StandardCharsets.UTF_8);
        send("end", "{\"status\":\"failed\",\"output\":" + quote(output)
                + ",\"problem\":" + problem(error) + "}");
        // A test that JUnit gave up on is still running, and a full heap may stay full. The other
        // tests get a new process.
        String text = error.getClass().getName() + message(error);
        if (text.contains("OutOfMemoryError") || text.contains("timed out after")) {
            Runtime.getRuntime().halt(0);
        }
    }

    /** Ends the process without waiting for the threads that the tests left. */
    void finish() {
        send("finished", "true");
        Runtime.getRuntime().halt(0);
    }

    private synchronized void send(String event, String details) {
        try {
            reply.write(("{\"" + event + "\":" + details + "}\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static Object value(Annotation annotation, String name, Object absent) {
        try {
            Method method = annotation.annotationType().getMethod(name);
            method.setAccessible(true);
            return method.invoke(annotation);
        } catch (ReflectiveOperationException error) {
            return absent;
        }
    }

    private static String problem(Throwable error) {
        while (error.getCause() != null && (error instanceof ExceptionInInitializerError
                || error instanceof java.lang.reflect.InvocationTargetException)) {
            error = error.getCause();
        }
        StringBuilder frames = new StringBuilder();
        Set<String> seen = new HashSet<>();
        for (StackTraceElement frame : error.getStackTrace()) {
            String name = frame.getFileName();
            if (name != null && frame.getLineNumber() > 0 && !isLibrary(frame) && seen.add(name)) {
                frames.append(frames.length() == 0 ? "[" : ",[").append(quote(name));
                frames.append(',').append(frame.getLineNumber()).append(']');
            }
        }
        String exception = error instanceof AssertionError ? "" : error.getClass().getSimpleName();
        return "{\"exception\":" + quote(exception) + ",\"message\":" + quote(message(error))
                + ",\"frames\":[" + frames + "]}";
    }

    private static String message(Throwable error) {
        try {
            return error.getMessage() == null ? "" : error.getMessage();
        } catch (RuntimeException | StackOverflowError another) {
            return "";
        }
    }

    private static boolean isLibrary(StackTraceElement frame) {
        for (String prefix : LIBRARIES) {
            if (frame.getClassName().startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    private static String quote(String text) {
        StringBuilder json = new StringBuilder("\"");
        for (char c : text.substring(0, Math.min(text.length(), MAX_CHARACTERS)).toCharArray()) {
            if (c < ' ' || c == '"' || c == '\\') {
                json.append("\\u").append(Integer.toHexString(0x10000 + c).substring(1));
            } else {
                json.append(c);
            }
        }
        return json.append('"').toString();
    }
}
