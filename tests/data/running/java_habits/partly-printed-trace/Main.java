import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws Exception {
        if (System.in.read() == '1') new Exception("shown").printStackTrace(System.out);
        try {
            System.out.println((String) (Object) new Main());
        } catch (ClassCastException error) {
            if (System.in.read() == '\n') System.out.println(error.getMessage());
        }
    }
}
