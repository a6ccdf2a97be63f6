import pytest

from symhive.model.registry import detect_language
from symhive.resolve.graph import Graph
from tests.support.markers import check_callers, check_outline
from tests.support.views import view_of

CART = """
        #- Cart.h
        #import <Foundation/Foundation.h>
        @protocol Cart
        - (void)add:(int)n price:(int)p;
        @end
        @interface Cart : NSObject <Cart>
        @property (nonatomic) Cart *next;
        + (instancetype)shared;
        - (void)add:(int)n;
        - (void)add:(int)n price:(int)p;
        @end
"""


@pytest.mark.parametrize(
    ("path", "text", "language"),
    [
        ("a.m", '\ufeff#import "a.h"\r\n', "objc"),
        ("a.mm", "@implementation A\n@end\n", "objc"),
        ("a.h", "@interface A : B\r\n@end\r\n", "objc"),
        ("a.h", "#import <Foundation/Foundation.h>\nint f(void);\n", "objc"),
        ("a.m", "function y = total(x)\n% #import is no MATLAB\ny = sum(x);\nend\n", ""),
        ("a.mm", '<map version="1.0"></map>', ""),
        ("a.h", "/*!\n@interface Reader\n@class Reader\n*/\nint f(void);\n", "c"),
        ("a.h", '#import "msxml6.dll"\nint f(void);\n', "c"),
        ("a.h", "#ifdef __OBJC__\n#import <Cocoa/Cocoa.h>\n#endif\nnamespace a {}\n", "cpp"),
    ],
)
def test_shared_extensions_are_told_by_their_text(path, text, language):
    assert detect_language(path, text.encode()) == language


def test_outline_with_the_macros_of_the_frameworks():
    source = """
        #import "Cart.h"
        NS_ASSUME_NONNULL_BEGIN
        typedef NS_ENUM(NSInteger, Size) { Small };
        @interface Cart<Item> : NSObject
        @property (nullable) NSArray<Item> *items API_AVAILABLE(ios(13.0));
        @end
        @implementation Cart (Sums)
        static int twice(int n) { return n; }
        - (int)total:(int)n with:(int)m { return n; }
        @end
        NS_ASSUME_NONNULL_END
    """
    expected = """
        Size#enum 3
        Size.Small#constant 3
        Cart#class 4
        Cart.items#field 5
        twice#function 8
        Cart.total#method 9
    """
    check_outline("Cart.m", source, expected)


def test_a_message_binds_by_its_whole_selector_and_its_receiver():
    check_callers(f"""{CART}
        #- Cart.m
        #import "Cart.h"
        @implementation Cart
        - (void)add:(int)n {{ [self add:n price:0]; }}
        //                          ^ caller
        - (void)add:(int)n price:(int)p {{
        //      ^ target
            [_next add:n price:p];
            //     ^ caller
        }}
        @end
        #- main.m
        #import <Shop/Cart.h>
        void run(Cart *cart, id<Cart> any, NSArray *list) {{
            [[[Cart alloc] init] add:1 price:2];
            //                   ^ caller
            [[Cart shared].next add:[list count] price:2];
            //                  ^ caller
            [cart add:1];
            [any add:1 price:2];
            [list add:1 price:2];
        }}
    """)


def test_a_category_on_a_class_of_the_frameworks():
    check_callers("""
        #- View.m
        #import <UIKit/UIKit.h>
        @implementation UIView (Shop)
        - (void)shop_fadeIn {}
        //      ^ target
        @end
        void run(UIView *view, UILabel *label) {
            [view shop_fadeIn];
            //    ^ caller
            [label shop_fadeIn];
            //     ^ caller medium
        }
    """)


def test_c_functions_are_shared_with_c():
    check_callers("""
        #- sum.h
        int sum(int a);
        #- sum.c
        int sum(int a) { return a; }
        //  ^ target
        #- Cart.m
        #import "sum.h"
        @implementation Cart
        - (int)total { return sum(1); }
        //                    ^ caller
        @end
    """)


def test_an_assignment_to_a_property_is_left_over_for_its_setter():
    source = "@implementation A\n- (void)setTotal:(int)n {}\n- (void)run { self.total = 1; }\n@end\n"
    view = view_of({"A.m": source})
    account = view.derived(Graph).account(view.files["A.m"].named("setTotal")[0])
    assert [each.line for each in account.leftovers] == [3]


def test_a_projects_own_availability_macro_hides_no_method():
    source = """#import "Manager.h"
#define AF_API_AVAILABLE(...) API_AVAILABLE(__VA_ARGS__)
@implementation Manager
- (void)collect:(void (^)(int))block AF_API_AVAILABLE(ios(10), macosx(10.12)) {
    self.collected = block;
}
- (void)receive:(int (^)(int code))block {}
@end
"""
    view = view_of({"Manager.m": source})
    assert all(view.named(name) for name in ("AF_API_AVAILABLE", "collect", "receive"))
