package markwell;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashMap;
import java.util.Map;

/** Loads the program's classes for one job, so that each job starts with new static fields. */
final class ProgramLoader extends ClassLoader {
    private static final Map<String, byte[]> FILES = new HashMap<>();

    ProgramLoader() {
        super(getPlatformClassLoader());
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.startsWith("markwell.")) {
            return Class.forName(name);
        }
        return super.loadClass(name, resolve);
    }

    @Override
    protected Class<?> findClass(String name) {
        byte[] bytes = FILES.get(name);
        try {
            if (bytes == null) {
                bytes = read(new File("program", name.replace('.', '/').concat(".class")));
                FILES.put(name, bytes);
            }
            return defineClass(name, bytes, 0, bytes.length);
        } catch (IOException | LinkageError error) {
            // A cold run might find the class in a jar.
            Batch.giveUp();
            return null;
        }
    }

    static byte[] read(File file) throws IOException {
        try (InputStream stream = new FileInputStream(file)) {
            return stream.readAllBytes();
        }
    }
}
