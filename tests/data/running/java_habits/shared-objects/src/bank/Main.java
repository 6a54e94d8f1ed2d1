package bank;

import bank.model.Account;
import java.io.*;
import java.util.*;

public class Main {
    public static void main(String[] args) throws Exception {
        Map<String, Account> accounts = new HashMap<>();
        BufferedReader reader = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = reader.readLine()) != null; ) accounts.put(line, new Account(line));
        System.out.println(accounts + " " + accounts.values().stream().mapToDouble(it -> it.rate).sum());
        System.out.println(Main.class.getName() + new Random(1).nextInt());
    }
}
