import java.util.Scanner;

/** Prints how many of the marks on one line are passes. */
public class Main {
    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        int passes = 0;
        while (input.hasNextInt()) {
            if (input.nextInt() >= 50) {
                passes++;
            }
        }
        System.out.println(passes);
    }
}
