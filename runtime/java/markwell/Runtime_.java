package markwell;

/** Takes the place of java.lang.Runtime in the harness of function cases. See System_. */
public final class Runtime_ {
    private Runtime_() {}

    public static Runtime_ getRuntime() {
        return new Runtime_();
    }

    public void halt(int status) {
        System_.exit(status);
    }
}
