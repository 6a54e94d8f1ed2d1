import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** Students get these tests in their kit. */
class PassesTest {
    @Test
    void example() {
        assertEquals(2, Passes.countPasses(new int[] {72, 35, 90}));
    }

    @Test
    void noMarks() {
        assertEquals(0, Passes.countPasses(new int[] {}));
    }
}
