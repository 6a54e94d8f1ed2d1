import java.io.*;
import java.util.*;

public class Main {
    static class Resource implements AutoCloseable {
        public void close() { throw new IllegalStateException("closing"); }
    }

    public static void main(String[] args) throws Exception {
        int number = new Scanner(System.in).nextInt();
        System.out.println(number);
        if (number == 1) ((String) null).length();
        if (number == 2) Arrays.asList("x").forEach(Integer::parseInt);
        try (Resource resource = new Resource()) {
            try {
                System.out.println((new int[1])[number]);
            } catch (RuntimeException cause) {
                throw new IOException("wrapped", cause);
            }
        }
    }
}
