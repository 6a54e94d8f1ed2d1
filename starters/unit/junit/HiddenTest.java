import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

/** Students never see these tests. */
class HiddenTest {
    @Test
    void justAPass() {
        assertEquals(1, Passes.countPasses(new int[] {50}));
    }

    @Test
    void justAFail() {
        assertEquals(1, Passes.countPasses(new int[] {49, 100}));
    }
}
