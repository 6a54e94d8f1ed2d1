/** Counts exam passes. */
public class Passes {
    /** Returns how many of the marks are 50 or more. */
    public static int countPasses(int[] marks) {
        int passes = 0;
        for (int mark : marks) {
            if (mark >= 50) {
                passes++;
            }
        }
        return passes;
    }
}
