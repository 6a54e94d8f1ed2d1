package markwell;

import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** Runs JUnit tests. The arguments are pairs of a test file and a class that it declares. */
public final class Tests {
    /** One version of JUnit. Only those that the tests use are compiled. */
    interface Version {
        /** Runs the tests of one class: those in `selected`, or all if that is null. */
        void run(Class<?> type, List<String> selected, Reporter reporter) throws Exception;
    }

    public static void main(String[] arguments) throws Exception {
        Reporter reporter = new Reporter();
        Path selection = Paths.get(".markwell", "selected");
        List<String> selected = Files.exists(selection) ? Files.readAllLines(selection) : null;
        List<Version> versions = new ArrayList<>();
        for (String name : new String[] {"markwell.Junit4", "markwell.Junit5"}) {
            try {
                versions.add((Version) Class.forName(name).getDeclaredConstructor().newInstance());
            } catch (ClassNotFoundException unused) {
                continue;
            }
        }
        for (int at = 0; at + 1 < arguments.length; at += 2) {
            reporter.file = arguments[at];
            Class<?> top = Class.forName(arguments[at + 1], false, Tests.class.getClassLoader());
            for (Class<?> type : withStaticClasses(top)) {
                for (Version version : versions) {
                    version.run(type, selected, reporter);
                }
            }
        }
        reporter.finish();
    }

    private static List<Class<?>> withStaticClasses(Class<?> type) {
        List<Class<?>> found = new ArrayList<>();
        if (!Modifier.isAbstract(type.getModifiers())) {
            found.add(type);
        }
        Class<?>[] members = type.getDeclaredClasses();
        Arrays.sort(members, Comparator.comparing(Class::getName));
        for (Class<?> member : members) {
            if (Modifier.isStatic(member.getModifiers())) {
                found.addAll(withStaticClasses(member));
            }
        }
        return found;
    }
}
