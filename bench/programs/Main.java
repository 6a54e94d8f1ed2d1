import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Scanner;
import java.util.TreeMap;

/** Summarises a list of marks, for the benchmark. */
public class Main {
    static int passes(List<Integer> marks) {
        int count = 0;
        for (int mark : marks) {
            if (mark >= 50) count++;
        }
        return count;
    }

    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        List<Integer> marks = new ArrayList<>();
        Map<Integer, Integer> bands = new TreeMap<>();
        double total_STUDENT = 0;
        while (input.hasNextInt()) {
            int mark = input.nextInt();
            marks.add(mark);
            bands.merge(mark / 25, 1, Integer::sum);
            total_STUDENT += mark;
        }
        System.out.println("passes " + passes(marks));
        System.out.println("best " + Collections.max(marks));
        System.out.printf("mean %.2f%n", total_STUDENT / marks.size());
        System.out.println("bands " + bands.size());
    }
}
