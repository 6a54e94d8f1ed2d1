import java.io.*;
import java.util.*;

public class Main {
    static int depth(int left) { return left == 0 ? 0 : 1 + depth(left - 1); }

    public static void main(String[] args) throws Exception {
        try {
            System.out.println(depth(System.in.read() == '1' ? 10 : 300_000));
        } catch (Throwable error) {
            System.out.println("overflow");
        }
    }
}
