class Item {
    final String name;
    final String description;

    Item(String name, String description) {
        this.name = name;
        this.description = description;
    }
}
