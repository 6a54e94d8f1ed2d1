// The part of main.h for C++: it sends the exception that a call throws. All of its base classes
// are sent, so that the process need not know which one is expected.
#pragma GCC system_header

#if defined(__cpp_exceptions) && defined(__cpp_rtti)
#include <cxxabi.h>

#include <exception>
#include <typeinfo>
#ifndef __GLIBCXX__
#include <stdexcept>
#endif

static void put_class(const std::type_info &type) {
    char *name = abi::__cxa_demangle(type.name(), 0, 0, 0);
    markwell_text('s', name ? name : type.name(), (markwell_size)-1);
    free(name);
#ifdef __GLIBCXX__
    if (auto single = dynamic_cast<const abi::__si_class_type_info *>(&type)) {
        put_class(*single->__base_type);
    } else if (auto several = dynamic_cast<const abi::__vmi_class_type_info *>(&type)) {
        const abi::__base_class_type_info *bases = several->__base_info;
        for (unsigned at = 0; at < several->__base_count; ++at) put_class(*bases[at].__base_type);
    }
#endif
}

#ifndef __GLIBCXX__
// Other libraries don't list the base classes, so only the standard ones are found.
template <class T> static void put_if_base(const std::exception *error) {
    if (dynamic_cast<const T *>(error)) put_class(typeid(T));
}
#endif

static void put_exception(const std::exception *error, const char *message) {
    markwell_tag('X');
    markwell_tag('[');
    if (const std::type_info *type = abi::__cxa_current_exception_type()) put_class(*type);
#ifndef __GLIBCXX__
    put_if_base<std::invalid_argument>(error);
    put_if_base<std::domain_error>(error);
    put_if_base<std::length_error>(error);
    put_if_base<std::out_of_range>(error);
    put_if_base<std::logic_error>(error);
    put_if_base<std::range_error>(error);
    put_if_base<std::overflow_error>(error);
    put_if_base<std::underflow_error>(error);
    put_if_base<std::runtime_error>(error);
    put_if_base<std::exception>(error);
#endif
    markwell_tag(']');
    markwell_text('s', message ? message : "", 2000);
    markwell_tag('.');
}

static void run(markwell_size call) {
    try {
        markwell_run(call);
    } catch (const std::exception &error) {
        put_exception(&error, error.what());
    } catch (const char *message) {
        put_exception(0, message);
    } catch (...) {
        put_exception(0, "");
    }
}
#else
static void run(markwell_size call) { markwell_run(call); }
#endif
