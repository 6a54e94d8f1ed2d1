package bank.model;

public class Account implements Comparable<Account> {
    public static final long LIMIT = 1L << 50;
    public final double rate = 2.5;
    private final String owner;

    public Account(String owner) { this.owner = owner; }

    public int compareTo(Account other) { return owner.compareTo(other.owner); }

    public String toString() { return "account of " + owner; }
}
