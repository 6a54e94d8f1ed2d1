import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws Exception {
        try {
            System.out.println(new byte[System.in.read() == '2' ? 280 << 20 : 1].length);
        } catch (OutOfMemoryError error) {
            System.out.println("no memory");
        }
    }
}
