import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws Exception {
        System.out.printf("%.1f %s%n", 1.5, System.setProperty("mine", "set"));
        Locale.setDefault(Locale.GERMANY);
    }
}
