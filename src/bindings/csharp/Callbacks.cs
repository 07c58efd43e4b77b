using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Npc
{
    [StructLayout(LayoutKind.Sequential)]
    internal struct NativeCallback
    {
        public IntPtr Call;
        public IntPtr User;
        public IntPtr Retain;
        public IntPtr Release;
    }

    // Mono and IL2CPP know it by its name, and compile such a method ahead of time for native code to call.
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    // Keeps what a native callback needs for as long as the library holds that.
    internal static class Callbacks
    {
        private static readonly Count RetainThunk = Retain;
        private static readonly Count ReleaseThunk = Release;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void Count(IntPtr user);

        public static NativeCallback Hold<TThunk>(object target, TThunk thunk)
        {
            if (target == null) return default;
            IntPtr user = GCHandle.ToIntPtr(GCHandle.Alloc(new Held { Target = target }));
            Scope.ReleaseLater(user);
            return new NativeCallback
            {
                Call = Marshal.GetFunctionPointerForDelegate(thunk),
                User = user,
                Retain = Marshal.GetFunctionPointerForDelegate(RetainThunk),
                Release = Marshal.GetFunctionPointerForDelegate(ReleaseThunk),
            };
        }

        public static T Of<T>(IntPtr user) => (T)HeldAt(user).Target;

        [MonoPInvokeCallback(typeof(Count))]
        public static void Release(IntPtr user)
        {
            if (Interlocked.Decrement(ref HeldAt(user).Holders) == 0) GCHandle.FromIntPtr(user).Free();
        }

        [MonoPInvokeCallback(typeof(Count))]
        private static void Retain(IntPtr user) => Interlocked.Increment(ref HeldAt(user).Holders);

        private static Held HeldAt(IntPtr user) => (Held)GCHandle.FromIntPtr(user).Target;

        private sealed class Held
        {
            public object Target;
            public int Holders = 1;
        }
    }
}
