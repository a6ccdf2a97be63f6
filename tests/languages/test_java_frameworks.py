from tests.support.receivers import check_receivers


def test_lombok_builders_and_chained_setters_give_their_object():
    check_receivers("""
        #- Order.java
        import lombok.*;
        @Data @Builder(toBuilder = true) @With @Accessors(chain = true)
        class Order {
            Buyer buyer;
            void hit() {}
        }
        #- Buyer.java
        import lombok.*;
        @Data
        class Buyer {
            String name;
            void hit() {}
        }
        #- Desk.java
        class Desk {
            void run(Order order, Buyer buyer) {
                order.getBuyer().hit();  // => Buyer
                Order.builder().buyer(buyer).build().hit();  // => Order
                order.toBuilder().build().getBuyer().hit();  // => Buyer
                order.withBuyer(buyer).setBuyer(buyer).hit();  // => Order
                val held = order.getBuyer();
                held.hit();  // => Buyer
                Buyer.builder().build().hit();  // =>
            }
        }
    """)


def test_a_builders_method_uses_its_field():
    check_receivers(
        """
        #- Order.java
        @lombok.Builder
        class Order {
            int total;
            static Order free() {
                return Order.builder().total(0).build();  // => Order
            }
        }
        """,
        method="total",
    )


def test_containers_and_repositories_give_their_class():
    check_receivers("""
        #- Desk.java
        import org.springframework.context.ApplicationContext;
        import org.springframework.data.jpa.repository.JpaRepository;
        class Order { void hit() {} }
        class Mailer { void hit() {} }
        interface Orders extends JpaRepository<Order, Long> {}
        class Desk {
            void run(ApplicationContext context, Orders orders) {
                context.getBean("mail", Mailer.class).hit();  // => Mailer
                context.find(Order.class, 1).hit();  // => Order
                context.find("all", Order.class).hit();  // =>
                orders.findById(1L).orElseThrow().hit();  // => Order
                orders.findAll().forEach(each -> each.hit());  // => Order
                orders.save(new Order()).hit();  // => Order
            }
        }
    """)
