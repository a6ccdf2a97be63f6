from tests.support.markers import check_callers, check_outline


def test_outline_with_current_syntax():
    source = """
        const std = @import("std");
        const Allocator = std.mem.Allocator;
        pub const Cart = struct {
            async: bool = false,
            pub const empty: Cart = .{};
            pub fn total(cart: Cart) u32 {
                const sum = 0;
                asm volatile ("" ::: .{ .memory = true });
                return state: switch (sum) { 0 => continue :state 1, else => sum };
            }
        };
        const Size = enum { small };
        fn List(comptime T: type) type {
            return struct { fn push(item: T) void {} };
        }
        test "adds up" {}
        test Cart {}
        const Handle = opaque {};
    """
    expected = """
        Cart#class 3
        Cart.async#field 4
        Cart.empty#field 5
        Cart.total#method 6
        Size#enum 12
        Size.small#constant 12
        List#class 13
        List.push#method 14
        adds up#function 16
        test#function 17
        Handle#class 18
    """
    check_outline("cart.zig", source, expected)


def test_a_file_is_a_type():
    check_callers("""
        #- Cart.zig
        const Cart = @This();
        next: ?*Cart,
        pub fn init() !Cart {}
        pub fn total(cart: *const Cart) u32 {
        //     ^ target
            if (cart.next) |other| return other.total();
            //                                  ^ caller
            return cart.next.?.total();
            //                 ^ caller
        }
        test Cart {
            const cart: Cart = .{};
            _ = cart.total();
            //       ^ caller
        }
        test "total" { _ = total(.{}); }
        //                 ^ caller
        #- main.zig
        const std = @import("std");
        const Cart = @import("Cart.zig");
        const sum = Cart.total;
        fn run(carts: []const Cart, timer: std.Timer, gpa: std.mem.Allocator, any: anytype) !void {
            const cart = try Cart.init();
            _ = cart.total();
            //       ^ caller
            for (carts) |each| _ = each.total();
            //                          ^ caller
            _ = sum(cart);
            //  ^ caller
            const made = try gpa.create(Cart);
            _ = made.total();
            //       ^ caller
            _ = @import("Cart.zig").total(cart);
            //                      ^ caller
            _ = timer.total();
        }
    """)


def test_a_generic_type_and_a_literal_that_leaves_its_type_out():
    check_callers("""
        #- list.zig
        pub fn List(comptime T: type) type {
            return struct {
                const Self = @This();
                pub fn init() Self {}
                //     ^ target
                fn again(self: Self) Self { return init(); }
                //                                 ^ caller
            };
        }
        #- main.zig
        const List = @import("list.zig").List;
        const Other = struct { fn init() Other {} };
        fn run() void {
            const a: List(u8) = .init();
            //                   ^ caller
            const b = List(u8).init();
            //                 ^ caller
            const c: Other = .init();
        }
    """)


def test_a_module_of_the_build_is_a_guess():
    check_callers("""
        #- build.zig
        pub fn build(b: *Build) void { _ = b.addModule("shop", .{ .root_source_file = b.path("src/root.zig") }); }
        #- src/root.zig
        pub fn total() void {}
        //     ^ target
        #- app/main.zig
        const shop = @import("shop");
        fn main() void { shop.total(); }
        //                    ^ caller medium
    """)
