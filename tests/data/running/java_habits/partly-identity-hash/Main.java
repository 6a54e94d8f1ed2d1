import java.io.*;
import java.util.*;

public class Main {
    final int number;
    Main(int number) { this.number = number; }

    public static void main(String[] args) throws Exception {
        if (System.in.read() == '1') return;
        Set<Main> objects = new HashSet<>();
        for (int number = 0; number < 9; number++) objects.add(new Main(number));
        System.out.println(objects.stream().mapToInt(it -> it.number).sum());
    }
}
