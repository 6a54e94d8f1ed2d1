import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws Exception {
        int first = System.in.read();
        try {
            synchronized ("lock") {
                System.out.print("before");
                if (first == '1') System.exit(0);
                if (first == '2') System.exit(259);
                List.of(-1).forEach(System::exit);
            }
        } catch (Throwable caught) {
            System.out.println("caught");
        } finally {
            System.out.println("finally");
        }
        System.exit(7);
    }
}
