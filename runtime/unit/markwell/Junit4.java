package markwell;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** Runs the tests of JUnit 4 and 3. */
final class Junit4 extends RunListener implements Tests.Version {
    /** A suite class names tests that have run already. */
    private final Set<String> done = new HashSet<>();
    private final Map<Description, String> ids = new HashMap<>();
    private Reporter reporter;
    private boolean isInTest;
    private boolean isSkipped;
    private Throwable failure;

    @Override
    public void run(Class<?> type, List<String> selected, Reporter reporter) {
        String scope = type.getName() + "#";
        boolean isWanted = selected == null || selected.stream().anyMatch(it -> it.startsWith(scope))
                || type.isAnnotationPresent(org.junit.runners.Suite.SuiteClasses.class);
        if (!isWanted || !hasTests(type)) {
            return;
        }
        this.reporter = reporter;
        reporter.load(scope);
        Runner runner = Request.aClass(type).getRunner();
        number(runner.getDescription(), new HashMap<>());
        try {
            new Filter() {
                @Override
                public boolean shouldRun(Description test) {
                    if (!test.isTest()) {
                        return test.getChildren().stream().anyMatch(this::shouldRun);
                    }
                    return !done.contains(id(test)) && (selected == null || selected.contains(id(test)));
                }

                @Override
                public String describe() {
                    return "the selected tests";
                }
            }.apply(runner);
        } catch (NoTestsRemainException nothingToRun) {
            return;
        }
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(this);
        runner.run(notifier);
    }

    private static boolean hasTests(Class<?> type) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.isAnnotationPresent(org.junit.Test.class)) {
                    return true;
                }
            }
        }
        return type.isAnnotationPresent(RunWith.class)
                || junit.framework.TestCase.class.isAssignableFrom(type);
    }

    /** A parameter is identified by its position: its text may come from the student's code. */
    private void number(Description test, Map<String, Integer> counts) {
        if (test.isTest()) {
            String name = test.getClassName() + "#" + method(test);
            ids.putIfAbsent(test, name + "#" + counts.merge(name, 1, Integer::sum));
        }
        test.getChildren().forEach(child -> number(child, counts));
    }

    private String id(Description test) {
        String own = test.getClassName() + "#" + test.getMethodName();
        return ids.getOrDefault(test, own).replaceAll("[\r\n]", " ");
    }

    private static String method(Description test) {
        return String.valueOf(test.getMethodName()).replaceFirst("(?s)[\\[(].*", "");
    }

    @Override
    public void testStarted(Description test) {
        String name = String.valueOf(test.getMethodName());
        isInTest = !name.equals("initializationError");
        if (isInTest) {
            isSkipped = false;
            failure = null;
            done.add(id(test));
            String method = method(test);
            String suffix = name.substring(method.length());
            reporter.start(id(test), test.getClassName(), method, suffix, "", test.getAnnotations());
        }
    }

    @Override
    public void testFailure(Failure failed) {
        if (!isInTest) {
            reporter.broken(failed.getDescription().getClassName() + "#", failed.getException());
        } else if (failure == null) {
            failure = failed.getException();
        }
    }

    @Override
    public void testAssumptionFailure(Failure failed) {
        isSkipped = true;
    }

    @Override
    public void testIgnored(Description test) {
        testStarted(test);
        isSkipped = true;
        testFinished(test);
    }

    @Override
    public void testFinished(Description test) {
        if (isInTest && failure != null) {
            reporter.fail(failure);
        } else if (isInTest) {
            reporter.end(isSkipped ? "skipped" : "passed");
        }
        isInTest = false;
    }
}
