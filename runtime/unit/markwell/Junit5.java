package markwell;

import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the tests of JUnit 5. A test's id is the platform's own. */
final class Junit5 implements TestExecutionListener, Tests.Version {
    private static final String ENGINE = "junit-jupiter";

    private final Launcher launcher = LauncherFactory.create();
    private Reporter reporter;
    private TestPlan plan;

    @Override
    public void run(Class<?> type, List<String> selected, Reporter reporter) {
        this.reporter = reporter;
        String scope = UniqueId.forEngine(ENGINE).append("class", type.getName()).toString();
        List<DiscoverySelector> selectors = new ArrayList<>();
        if (selected == null) {
            selectors.add(DiscoverySelectors.selectClass(type));
        } else {
            selected.stream().filter(id -> id.startsWith(scope))
                    .forEach(id -> selectors.add(DiscoverySelectors.selectUniqueId(id)));
        }
        if (!selectors.isEmpty()) {
            reporter.load(scope);
            launcher.execute(LauncherDiscoveryRequestBuilder.request().selectors(selectors)
                    .filters(EngineFilter.includeEngines(ENGINE))
                    .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                    .build(), this);
        }
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
    }

    @Override
    public void executionSkipped(TestIdentifier test, String reason) {
        start(test);
        reporter.end("skipped");
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (test.isTest()) {
            start(test);
        } else if (test.getParentId().isPresent()) {
            reporter.load(test.getUniqueId());
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        boolean failed = result.getStatus() == TestExecutionResult.Status.FAILED;
        Throwable error = result.getThrowable().orElse(null);
        if (failed && !test.isTest()) {
            reporter.broken(test.getUniqueId(), error);
        } else if (failed) {
            reporter.fail(error);
        } else if (test.isTest()) {
            reporter.end(error == null ? "passed" : "skipped");
        }
    }

    private void start(TestIdentifier test) {
        String owner = "";
        String method = test.getDisplayName();
        String suffix = "";
        for (TestIdentifier it = test; it != null; it = plan.getParent(it).orElse(null)) {
            TestSource source = it.getSource().orElse(null);
            if (source instanceof MethodSource) {
                owner = ((MethodSource) source).getClassName();
                method = ((MethodSource) source).getMethodName();
            }
            String id = it.getUniqueId();
            if (id.matches(".*:#\\d+]")) {
                suffix = "[" + id.substring(id.lastIndexOf('#') + 1) + suffix;
            }
        }
        String shown = test.getDisplayName();
        String description = shown.startsWith(method + "(") ? "" : shown;
        reporter.start(test.getUniqueId(), owner, method, suffix, description, annotations(owner, method));
    }

    private static List<Annotation> annotations(String owner, String name) {
        List<Annotation> found = new ArrayList<>();
        try {
            Class<?> type = Class.forName(owner, false, Junit5.class.getClassLoader());
            for (; type != null && found.isEmpty(); type = type.getSuperclass()) {
                for (Method method : type.getDeclaredMethods()) {
                    if (method.getName().equals(name) && found.isEmpty()) {
                        found.addAll(Arrays.asList(method.getAnnotations()));
                    }
                }
            }
        } catch (ClassNotFoundException notInAClass) {
            return found;
        }
        return found;
    }
}
